"""Answer questions about a fitted model's topics, groups, words and passages."""
