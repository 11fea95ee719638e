"""Pure functions from results to Plotly figures (as plain dicts, which are far quicker to build) and to HTML."""
