# Each digit is five rows of three pixels, from the top.
name: {digit 0}  I: 1 1 1  1 0 1  1 0 1  1 0 1  1 1 1  t: 0;
name: {digit 1}  I: 0 1 0  1 1 0  0 1 0  0 1 0  1 1 1  t: 1;
name: {digit 2}  I: 1 1 1  0 0 1  1 1 1  1 0 0  1 1 1  t: 2;
name: {digit 3}  I: 1 1 1  0 0 1  0 1 1  0 0 1  1 1 1  t: 3;
name: {digit 4}  I: 1 0 1  1 0 1  1 1 1  0 0 1  0 0 1  t: 4;
name: {digit 5}  I: 1 1 1  1 0 0  1 1 1  0 0 1  1 1 0  t: 5;
name: {digit 6}  I: 0 1 1  1 0 0  1 1 1  1 0 1  1 1 1  t: 6;
name: {digit 7}  I: 1 1 1  0 0 1  0 1 0  0 1 0  0 1 0  t: 7;
name: {digit 8}  I: 1 1 1  1 0 1  1 1 1  1 0 1  1 1 1  t: 8;
name: {digit 9}  I: 1 1 1  1 0 1  1 1 1  0 0 1  1 1 0  t: 9;
