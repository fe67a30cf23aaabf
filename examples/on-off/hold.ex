# A probe, not for training: the input stays on for three intervals.
# Does the output wait for it to go, or go off at the usual time?
min: 1  max: 1;

name: A  2  [0 min: 3 max: 3] i: 0 t: 0;
name: B  2  [0 min: 3 max: 3] i: 1 t: 1;
name: C  2  [0 min: 3 max: 3] i: 2 t: 2;
name: D  2  [0 min: 3 max: 3] i: 3 t: 3;
name: E  2  [0 min: 3 max: 3] i: 4 t: 4;
name: F  2  [0 min: 3 max: 3] i: 5 t: 5;
