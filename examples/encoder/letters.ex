# The target is the same as the input.
name: A  i: 0  t: 0;
name: B  i: 1  t: 1;
name: C  i: 2  t: 2;
name: D  i: 3  t: 3;
name: E  i: 4  t: 4;
name: F  i: 5  t: 5;
name: G  i: 6  t: 6;
name: H  i: 7  t: 7;
