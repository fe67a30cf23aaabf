# Words drawn at random. Each event is a letter (b d g a i u are units 0 to 5), and its target is the next.

name: {dii dii guuu guuu ba ba guuu guuu} 26
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0;

name: {ba guuu dii ba guuu ba dii dii} 23
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1;

name: {ba ba guuu guuu guuu dii guuu ba} 25
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {guuu ba ba ba dii guuu ba dii} 22
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1;

name: {guuu ba dii ba ba guuu ba ba} 21
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {dii ba guuu guuu guuu ba guuu ba} 25
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {guuu ba guuu ba ba guuu dii dii} 24
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0;

name: {ba dii dii dii guuu dii dii guuu} 25
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2;

name: {dii ba guuu dii guuu dii dii ba} 24
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {dii guuu guuu ba dii guuu ba dii} 25
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2;

name: {dii dii guuu dii guuu guuu ba ba} 25
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {guuu ba guuu guuu guuu guuu ba dii} 27
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2;

name: {dii ba dii ba ba guuu guuu guuu} 24
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2;

name: {guuu ba dii dii ba guuu ba guuu} 24
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1;

name: {ba guuu dii guuu guuu ba dii ba} 24
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2;

name: {dii guuu guuu guuu guuu guuu ba ba} 27
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {dii guuu guuu dii dii dii guuu ba} 26
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {guuu dii guuu guuu guuu dii guuu ba} 28
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {ba ba guuu guuu guuu ba guuu guuu} 26
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0;

name: {ba guuu guuu dii ba ba dii guuu} 24
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0;

name: {ba guuu guuu ba dii dii dii ba} 23
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {ba dii dii dii ba dii dii guuu} 23
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1;

name: {ba guuu dii dii ba dii guuu guuu} 25
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0;

name: {dii ba guuu ba dii guuu dii guuu} 25
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0;

name: {guuu guuu ba ba ba ba ba ba} 20
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 2;

name: {ba guuu guuu ba guuu guuu ba ba} 24
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {ba dii dii dii dii dii ba dii} 22
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1;

name: {guuu guuu guuu dii dii ba dii dii} 26
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1;

name: {ba ba ba ba dii ba ba ba} 17
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 2;

name: {ba guuu dii ba guuu guuu guuu ba} 25
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2;

name: {guuu guuu guuu dii dii guuu guuu guuu} 30
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1;

name: {dii dii ba ba dii dii ba ba} 20
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0;

name: {guuu dii ba guuu guuu ba guuu guuu} 27
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2;

name: {dii guuu ba ba guuu dii dii guuu} 25
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0;

name: {dii guuu guuu ba guuu guuu guuu ba} 27
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2;

name: {dii guuu ba ba guuu dii dii guuu} 25
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2;

name: {ba dii guuu guuu dii dii dii ba} 24
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0;

name: {dii guuu guuu guuu ba ba guuu guuu} 27
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2;

name: {guuu dii guuu dii dii dii dii dii} 26
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2;

name: {dii ba ba ba dii dii guuu guuu} 23
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0;

name: {dii guuu guuu dii guuu ba dii guuu} 27
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1;

name: {ba guuu ba dii guuu dii ba ba} 22
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 2;

name: {ba dii ba guuu guuu dii dii dii} 24
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2;

name: {guuu dii ba ba dii dii dii guuu} 24
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1;

name: {guuu ba dii ba ba dii ba dii} 21
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2;

name: {guuu dii dii ba guuu ba guuu ba} 24
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {ba ba dii guuu guuu ba dii ba} 22
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2;

name: {guuu dii dii dii guuu ba dii guuu} 26
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1;

name: {dii ba guuu ba dii guuu dii dii} 24
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1;

name: {ba ba guuu guuu ba guuu dii guuu} 25
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0;

name: {guuu guuu guuu ba dii ba ba ba} 23
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {ba guuu ba dii dii ba dii guuu} 23
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2;

name: {ba guuu ba guuu dii guuu dii guuu} 26
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1;

name: {guuu guuu ba ba ba dii dii ba} 22
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0;

name: {guuu dii ba ba dii ba guuu ba} 22
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {ba guuu guuu dii dii ba dii dii} 24
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0;

name: {ba dii guuu guuu ba ba ba dii} 22
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0;

name: {ba dii ba ba ba dii dii ba} 19
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {guuu guuu ba ba dii ba dii guuu} 24
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2;

name: {ba ba ba dii guuu guuu guuu guuu} 25
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1;
