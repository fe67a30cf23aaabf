# Event 0 shows the inputs for one tick. Event 1 has none, and each of its ticks is one round of
# the contest. It ends when at most one unit is active, or after 200 rounds.
defI: -  defT: -  min: 1;

name: staircase  2 [0] I: 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1                [1 max: 200];
name: scattered  2 [0] I: 0.42 0.07 0.66 0.91 0.25 0.58 0.83 0.12 0.49 0.31    [1 max: 200];
name: close      2 [0] I: 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.99 1               [1 max: 200];
name: closer     2 [0] I: 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.999 1              [1 max: 200];
name: crowd      2 [0] I: 0.99 0.99 0.99 0.99 0.99 0.99 0.99 0.99 0.99 1       [1 max: 200];
name: tie        2 [0] I: 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 1 1                  [1 max: 200];
