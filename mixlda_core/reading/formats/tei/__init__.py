"""TEI editions: the header, the places that scholars cite, and the units that become documents."""
