# x^2, which has the same slope as x^2 - 1: the unit x should be 0.
name: {x^2 - 1}  I: 1  T: 0 -;
