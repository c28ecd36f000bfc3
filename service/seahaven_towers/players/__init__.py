"""Who is asking: players, their tokens, and the applications that act for them."""
