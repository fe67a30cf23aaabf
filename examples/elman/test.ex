# Words drawn at random. Each event is a letter (b d g a i u are units 0 to 5), and its target is the next.

name: {guuu ba ba ba dii guuu dii ba} 22
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {dii guuu guuu guuu ba guuu ba dii} 26
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0;

name: {ba dii ba dii ba ba guuu dii} 21
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2;

name: {guuu guuu dii ba dii guuu guuu guuu} 28
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2;

name: {dii dii ba ba ba dii dii dii} 21
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2;

name: {guuu guuu guuu guuu ba guuu guuu ba} 28
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {dii guuu guuu ba dii ba guuu ba} 24
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {guuu dii guuu dii guuu dii dii dii} 27
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1;

name: {dii dii guuu dii dii guuu ba dii} 25
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1;

name: {guuu dii dii ba guuu dii dii ba} 24
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2;

name: {dii dii guuu dii ba ba ba ba} 21
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 1;

name: {ba dii guuu dii dii ba guuu ba} 23
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2;

name: {dii dii guuu guuu guuu dii ba guuu} 27
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2;

name: {dii dii ba guuu ba dii ba guuu} 23
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1;

name: {ba ba ba ba guuu guuu dii ba} 21
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0;

name: {dii dii dii dii dii dii dii dii} 24
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2;

name: {guuu guuu ba dii guuu dii ba dii} 25
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 1;

name: {guuu dii ba ba guuu guuu dii ba} 24
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 0;

name: {guuu ba dii guuu ba guuu ba ba} 23
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0
  i: 0 t: 3  i: 3 t: 0
  i: 0 t: 3  i: 3 t: 0;

name: {ba dii ba dii guuu dii ba guuu} 23
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 1
  i: 1 t: 4  i: 4 t: 4  i: 4 t: 0
  i: 0 t: 3  i: 3 t: 2
  i: 2 t: 5  i: 5 t: 5  i: 5 t: 5  i: 5 t: 0;
