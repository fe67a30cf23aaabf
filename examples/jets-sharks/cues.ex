# Properties as cues. There is no right answer.
defT: -;
name: Jets  i: {gang} 0;
name: Sharks  i: {gang} 1;
name: {in their 20s, married}  i: {age} 0 {status} 1;
