# The target is 1 when exactly one input is.
name: neither   I: 0 0   T: 0;
name: {B only}  I: 0 1   T: 1;
name: {A only}  I: 1 0   T: 1;
name: both      I: 1 1   T: 0;
