"""Remove what is not the author's text: boilerplate, running heads and the web's markup."""
