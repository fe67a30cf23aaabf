# An input comes on, then goes. Its output must come on and stay on.
min: 0.5  max: 1;

name: A  2  [0] i: 0 t: 0  [1] t: 0;
name: B  2  [0] i: 1 t: 1  [1] t: 1;
name: C  2  [0] i: 2 t: 2  [1] t: 2;
name: D  2  [0] i: 3 t: 3  [1] t: 3;
name: E  2  [0] i: 4 t: 4  [1] t: 4;
name: F  2  [0] i: 5 t: 5  [1] t: 5;
