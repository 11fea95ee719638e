"""The model written straight from its definition, sharing no code with the engines."""

import itertools

import numpy as np
from scipy.special import gammaln
from scipy.stats import multivariate_t


def gaussian(points, vocabulary_vectors):
    """Mean, Σ and κ of the normal-inverse-Wishart posterior after `points`."""
    size = vocabulary_vectors.shape[1]
    prior_mean = vocabulary_vectors.mean(axis=0)
    kappa = 1 + len(points)
    mean = (prior_mean + points.sum(axis=0)) / kappa
    scatter = np.cov(vocabulary_vectors.T) + 1e-7 * np.eye(size) + points.T @ points
    scatter += np.outer(prior_mean, prior_mean) - kappa * np.outer(mean, mean)
    return mean, scatter / (size + len(points) - size + 1), kappa


def obeys(rules, word, topic, topics):
    """Whether a token of `word` may be in `topic`. A rule's topic -1 is the last."""
    return all((topic == range(topics)[named]) == pinned for ruled, named, pinned in rules if ruled == word)


def conditional(corpus, embeddings, settings, prior, assignments, token, frozen=False, beta_draw=None, rules=()):
    """p(topic of `token` | all other topics).

    With `frozen`, β and the rescaled degrees of freedom still include the token, as the fast engine's do.
    `beta_draw(α, β)` replaces the mean of ADAP's π.
    """
    topics, word_prior = prior.shape[1], settings.priors[1]
    word, passage = corpus.token_word[token], corpus.token_passage[token]
    others = np.arange(corpus.token_count) != token
    own_words = corpus.word_language == corpus.word_language[word]
    own_language = own_words[corpus.token_word]

    def count(chosen):
        return np.array([np.sum(chosen & others & (assignments == topic)) for topic in range(topics)])

    of_word = count(corpus.token_word == word)
    mix = (of_word + word_prior) / (count(own_language) + own_words.sum() * word_prior)
    mix = mix / mix.sum()
    if settings.model != "disc" and embeddings.has_vector[word]:
        vectors = embeddings.vectors.astype(float)
        size, known = vectors.shape[1], embeddings.has_vector[corpus.token_word]

        def posteriors(chosen):
            groups = (corpus.token_word[chosen & (assignments == topic)] for topic in range(topics))
            return [gaussian(vectors[group], vectors[embeddings.has_vector]) for group in groups]

        left_out = posteriors(known & others)
        held = posteriors(known) if frozen else left_out
        degrees = np.array([kappa for *_, kappa in (held if settings.bounded_degrees else left_out)], float)
        if settings.bounded_degrees:
            span = degrees.max() - degrees.min()
            degrees = 1 + 29 * (degrees - degrees.min()) / span if span else np.full(topics, 30)
        density = np.array(
            [
                multivariate_t(mean, sigma * (kappa + 1) / kappa, df=freedom).pdf(vectors[word])
                for (mean, sigma, kappa), freedom in zip(left_out, degrees, strict=True)
            ]
        )
        passages = len(set(corpus.token_passage[own_language]))
        alpha = passages / own_words.sum() + of_word.sum() / topics + of_word
        beta = np.array([size / topics / np.trace(np.linalg.cholesky(sigma)) for _, sigma, _ in held])
        beta /= len(corpus.languages)
        adaptive = beta_draw(alpha, beta) if beta_draw else alpha / (alpha + beta)
        weight = {"gaus": 0, "smix": settings.count_weight, "adap": adaptive}[settings.model]
        mix = weight * mix + (1 - weight) * density / density.sum()
    weights = (count(corpus.token_passage == passage) + prior[passage]) * mix
    weights *= [obeys(rules, word, topic, topics) for topic in range(topics)]
    return weights / weights.sum()


def enumerated_posterior(corpus, prior, word_prior, rules=()):
    """The probability of every assignment under (Polylingual) LDA, given the `rules`, in `itertools.product` order."""
    topics, logs = prior.shape[1], []
    for state in itertools.product(range(topics), repeat=corpus.token_count):
        by_word, by_passage = np.zeros((len(corpus.vocabulary), topics)), np.zeros(prior.shape)
        np.add.at(by_word, (corpus.token_word, state), 1)
        np.add.at(by_passage, (corpus.token_passage, state), 1)
        log = gammaln(by_passage + prior).sum() + gammaln(by_word + word_prior).sum()
        for language in range(len(corpus.languages)):
            log -= gammaln((by_word[corpus.word_language == language] + word_prior).sum(axis=0)).sum()
        is_allowed = all(obeys(rules, *token, topics) for token in zip(corpus.token_word, state, strict=True))
        logs.append(log if is_allowed else -np.inf)
    weights = np.exp(np.array(logs) - max(logs))
    return weights / weights.sum()
