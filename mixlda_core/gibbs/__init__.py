"""The Gibbs sampler of DISC, GAUS, SMIX and ADAP: arrays in, arrays out."""
