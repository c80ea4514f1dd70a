"""A page each: who trains on what, and what is selected."""
