"""Forms made from the parameter declarations."""
