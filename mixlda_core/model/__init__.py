"""The records of the work: stages, the fitted model, topics, annotations and the public `Result`."""
