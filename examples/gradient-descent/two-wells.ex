# (x^2 - 1)^2: the square of x should be 1.
name: {(x^2 - 1)^2}  I: 1  T: - 1;
