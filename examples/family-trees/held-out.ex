# Four facts that are left out of facts.ex.
name: {Penelope's son}  i: {person} 1 {relation} 4  t: 5;
name: {Charlotte's mother}  i: {person} 11 {relation} 1  t: 6;
name: {Marco's wife}  i: {person} 19 {relation} 3  t: 18;
name: {Tomaso's niece}  i: {person} 21 {relation} 11  t: 23;
