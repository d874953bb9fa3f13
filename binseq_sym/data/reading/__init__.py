"""How the tables of users are read. `data.prices` and `data.words` are the way in."""
