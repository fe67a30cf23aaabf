# (x - 1)^2: the unit x should be 1.
name: {(x - 1)^2}  I: 1  T: 1 -;
