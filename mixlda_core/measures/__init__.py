"""Score words and topics: coherence and key words, which the samplers and the analysis both use."""
