"""The fast engine's sweep: O(K) a token, eight topics at a time.

numba's own vectoriser gives up on rows as short as 20 topics, and would reorder the sums differently on
each processor. So the kernel is written in `Lanes`, eight float32 values that LLVM maps to AVX, SSE or NEON
with the same arithmetic everywhere. They stay in this file because numba's cache does not notice a change
in another one.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, njit, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

# numba's annotations count an intrinsic's first parameter, which callers leave out.
intrinsic: Any = extending.intrinsic

LANES = 8
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


class Lanes(types.Type):
    """The numba type of eight float32 values in one register."""


_lanes = Lanes("Lanes")
register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _repeat(builder: Any, value: Any, vector_type: Any) -> Any:
    first = builder.insert_element(vector_type(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _address(context: Any, builder: Any, kind: Any, arguments: Any, vector_type: Any) -> Any:
    array = context.make_array(kind)(context, builder, arguments[0])
    pointer = cgutils.get_item_pointer(context, builder, kind, array, arguments[1:3])
    return builder.bitcast(pointer, vector_type.as_pointer())


@intrinsic
def _spread(_: Any, value: Any) -> Any:
    """One value in every lane."""
    return _lanes(types.float32), lambda _, builder, __, arguments: _repeat(builder, arguments[0], _FLOATS)


@intrinsic
def _load(_: Any, array: Any, row: Any, column: Any) -> Any:
    """`array[row, column:column + 8]` of a C-ordered int32 or float32 array."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        vector_type = _INTEGERS if array.dtype == types.int32 else _FLOATS
        values = builder.load(_address(context, builder, array, arguments, vector_type), align=4)
        return builder.sitofp(values, _FLOATS) if vector_type is _INTEGERS else values

    if array.layout == "C" and array.dtype in (types.int32, types.float32):
        return _lanes(array, types.intp, types.intp), build
    return None


@intrinsic
def _store(_: Any, array: Any, row: Any, column: Any, values: Any) -> Any:
    """Set `array[row, column:column + 8]` of a C-ordered float32 array."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, array, arguments, _FLOATS), align=4)

    return types.void(array, types.intp, types.intp, _lanes), build


@intrinsic
def _prefetch(_: Any, array: Any, row: Any, column: Any) -> Any:
    """Ask the processor to fetch `array[row, column]` into its cache."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        address, word = _address(context, builder, array, arguments, ir.IntType(8)), ir.IntType(32)
        signature = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(3), word(1)])

    return types.void(array, types.intp, types.intp), build


@intrinsic
def _locate(_: Any, values: Any, target: Any) -> Any:
    """The lane at which the lanes' running sum passes `target`, and the sum before it. No branch."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def shifted(lanes: Any, step: int) -> Any:
            sources = [lane - step if lane >= step else LANES for lane in range(LANES)]
            return builder.shuffle_vector(lanes, _FLOATS(None), _INTEGERS(sources))

        before = shifted(arguments[0], 1)
        for step in (1, 2, 4):
            before = builder.fadd(before, shifted(before, step))
        reached = builder.fcmp_ordered("<=", before, _repeat(builder, arguments[1], _FLOATS))
        count = builder.ctpop(builder.bitcast(reached, ir.IntType(LANES)))
        lane = builder.zext(builder.and_(builder.sub(count, count.type(1)), count.type(LANES - 1)), cgutils.intp_t)
        return context.make_tuple(builder, signature.return_type, [lane, builder.extract_element(before, lane)])

    return types.Tuple((types.uintp, types.float32))(_lanes, types.float32), build


@intrinsic
def _total(_: Any, values: Any) -> Any:
    """The sum of the lanes, by halves."""

    def build(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        sums = arguments[0]
        for step in (4, 2, 1):
            partners = _INTEGERS([lane ^ step for lane in range(LANES)])
            sums = builder.fadd(sums, builder.shuffle_vector(sums, sums, partners))
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float32(_lanes), build


def _define(symbol: Callable[..., Any], instruction: str) -> None:
    """Give `Lanes` one arithmetic operator."""
    type_callable(symbol)(lambda _: lambda left, right: _lanes if left == right == _lanes else None)
    lower_builtin(symbol, Lanes, Lanes)(lambda _, builder, __, pair: getattr(builder, instruction)(*pair))


_define(operator.add, "fadd")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@njit(cache=True, nogil=True)
def fill_uniforms(bits: np.ndarray, uniforms: np.ndarray) -> None:
    """Two numbers in [0, 1) from every 64 random bits, several times quicker than `Generator.random`."""
    halves = bits.view(np.uint32)
    for i in range(len(halves)):
        uniforms[i] = np.float32(np.int32(halves[i] >> 8)) * np.float32(2**-24)


# Rows of the kernel's scratch array: the passage's weights, and the running sums of each component.
_PASSAGE, _DISC, _CONT = range(3)
# How many tokens ahead a word's rows are fetched.
_AHEAD = 4


@njit(cache=True, nogil=True, error_model="numpy")
def sweep(
    token_word: np.ndarray,
    passage_offsets: np.ndarray,
    word_language: np.ndarray,
    z: np.ndarray,
    n_jk: np.ndarray,
    n_lk: np.ndarray,
    n_dk: np.ndarray,
    eta: np.ndarray,
    lam: np.float32,
    v_lam: np.ndarray,
    topics: int,
    mixed: np.ndarray,
    alpha_slope: np.float32,
    alpha_base: np.ndarray,
    beta: np.ndarray,
    cont: np.ndarray,
    cont_left_out: np.ndarray,
    uniforms: np.ndarray,
) -> None:
    """Redraw every token's topic in place.

    Topic rows are padded to a multiple of eight, with zeros (`beta` with ones). Where `mixed[j]` is set,
    π = α / (α + β) with α = `alpha_base[j] + alpha_slope * N_kj`; elsewhere π = 1. The token is removed in
    registers only: most tokens keep their topic, so its own weight is tested first, and memory is written
    only when it moves.
    """
    width, last_token = n_jk.shape[1], np.uintp(len(z) - 1)
    one, zeros, lams, slopes = np.float32(1), _spread(0), _spread(lam), _spread(alpha_slope)
    scratch = np.zeros((3, width), np.float32)
    # Read from `width - k`, this row blanks topic k.
    blank = np.ones((1, 2 * width), np.float32)
    blank[0, width] = 0
    inverse = np.zeros(n_lk.shape, np.float32)
    for side in range(len(n_lk)):
        for k in range(topics):
            inverse[side, k] = one / (np.float32(n_lk[side, k]) + v_lam[side])

    for d in range(len(passage_offsets) - 1):
        for k in range(0, width, LANES):
            _store(scratch, _PASSAGE, k, _load(n_dk, d, k) + _load(eta, d, k))
        for i in range(np.uintp(passage_offsets[d]), np.uintp(passage_offsets[d + 1])):
            # Remove.
            j, old, soon = np.uintp(token_word[i]), np.uintp(z[i]), min(i + np.uintp(_AHEAD), last_token)
            language, others = np.uintp(word_language[j]), width - z[i]
            own_count = np.float32(n_jk[j, old]) - one
            own_disc = (own_count + lam) / (np.float32(n_lk[language, old] - 1) + v_lam[language])
            own_passage = np.float32(n_dk[d, old]) - one + eta[d, old]

            # Weigh, and draw the token's own topic or a place in the other topics' weights.
            by_disc = zeros
            if mixed[j]:
                _prefetch(cont_left_out, token_word[soon], z[soon])
                by_cont = disc_sum = cont_sum = zeros
                for k in range(0, width, LANES):
                    _prefetch(n_jk, token_word[soon], k)
                    _prefetch(cont, token_word[soon], k)
                    counts, keep, betas = _load(n_jk, j, k), _load(blank, 0, others + k), _load(beta, 0, k)
                    disc, density = (
                        (counts + lams) * _load(inverse, language, k) * keep,
                        _load(cont, j, k) * keep,
                    )
                    alphas = _spread(alpha_base[j]) + slopes * counts
                    passage = _load(scratch, _PASSAGE, k) / (alphas + betas)
                    disc_sum, cont_sum = disc_sum + disc, cont_sum + density
                    by_disc, by_cont = (
                        by_disc + passage * (alphas * disc),
                        by_cont + passage * (betas * density),
                    )
                    _store(scratch, _DISC, k, by_disc)
                    _store(scratch, _CONT, k, by_cont)
                # Each component is scaled by the other's sum, which is the same as dividing by its own.
                own_cont, own_alpha = cont_left_out[j, old], alpha_base[j] + alpha_slope * own_count
                disc_scale, cont_scale = _total(cont_sum) + own_cont, _total(disc_sum) + own_disc
                own = own_alpha * own_disc * disc_scale + beta[0, old] * own_cont * cont_scale
                own *= own_passage / (own_alpha + beta[0, old])
                disc_weight = _total(by_disc) * disc_scale
                target = uniforms[i] * (own + disc_weight + _total(by_cont) * cont_scale) - own
                if target < 0:
                    continue
                beyond = target >= disc_weight
                row = np.uintp(_DISC + beyond)
                target = (target - disc_weight * np.float32(beyond)) / (cont_scale if beyond else disc_scale)
            else:
                for k in range(0, width, LANES):
                    _prefetch(n_jk, token_word[soon], k)
                    disc = (_load(n_jk, j, k) + lams) * _load(inverse, language, k)
                    by_disc = by_disc + disc * (_load(scratch, _PASSAGE, k) * _load(blank, 0, others + k))
                    _store(scratch, _DISC, k, by_disc)
                own = own_disc * own_passage
                target = uniforms[i] * (own + _total(by_disc)) - own
                if target < 0:
                    continue
                row = np.uintp(_DISC)

            # The weights are laid end to end lane by lane, so find the lane and then the block.
            lane, before = _locate(_load(scratch, row, width - LANES), target)
            new = lane
            for k in range(0, width - LANES, LANES):
                new += np.uintp(LANES * (scratch[row, lane + np.uintp(k)] <= target - before))
            if new >= np.uintp(topics):
                continue  # Rounding reached the padding.

            # Add.
            z[i] = new
            for topic, change in ((old, -1), (new, 1)):
                n_jk[j, topic] += change
                n_lk[language, topic] += change
                n_dk[d, topic] += change
                inverse[language, topic] = one / (np.float32(n_lk[language, topic]) + v_lam[language])
                scratch[_PASSAGE, topic] = np.float32(n_dk[d, topic]) + eta[d, topic]
