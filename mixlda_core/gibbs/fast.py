"""The fast engine's sweep: O(K) a token, eight topics at a time.

numba's own vectoriser gives up on rows as short as 20 topics, and would reorder the sums differently on
each processor. So the kernel is written in `Lanes`, eight float32 values that LLVM maps to AVX, SSE or NEON
with the same arithmetic everywhere. They stay in this file because numba's cache does not notice a change
in another one.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from mixlda_core.support.compiling import kernel

# numba's annotations count an intrinsic's first parameter, which callers leave out.
intrinsic: Any = extending.intrinsic

LANES = 8
_LINE = 64
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_WORD = ir.IntType(32)
_INTEGERS = ir.VectorType(_WORD, LANES)


class Lanes(types.Type):
    """The numba type of eight float32 values in one register."""


_lanes = Lanes("Lanes")
register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _repeat(builder: Any, value: Any, vector_type: Any) -> Any:
    first = builder.insert_element(vector_type(None), value, _WORD(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _block(builder: Any, row: Any, column: Any) -> Any:
    return builder.bitcast(builder.gep(row, [column]), ir.VectorType(row.type.pointee, LANES).as_pointer())


@intrinsic
def _row(_: Any, array: Any, row: Any) -> Any:
    """A pointer to `array[row]` of a C-ordered array. Unlike the array, it takes only one register."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        parts = context.make_array(array)(context, builder, arguments[0])
        step = builder.extract_value(parts.shape, 1) if array.ndim == 2 else cgutils.intp_t(1)
        return builder.gep(parts.data, [builder.mul(arguments[1], step)])

    return (types.CPointer(array.dtype)(array, types.intp), build) if array.layout == "C" else None


@intrinsic
def _spread(_: Any, value: Any) -> Any:
    """One value in every lane."""
    return _lanes(types.float32), lambda _, builder, __, arguments: _repeat(builder, arguments[0], _FLOATS)


@intrinsic
def _load(_: Any, row: Any, column: Any) -> Any:
    """`row[column:column + 8]` of int32 or float32."""

    def build(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        values = builder.load(_block(builder, *arguments), align=4)
        return builder.sitofp(values, _FLOATS) if row.dtype == types.int32 else values

    return (_lanes(row, types.intp), build) if row.dtype in (types.int32, types.float32) else None


@intrinsic
def _store(_: Any, row: Any, column: Any, values: Any) -> Any:
    """Set `row[column:column + 8]` of float32."""

    def build(_: Any, builder: Any, __: Any, arguments: Any) -> None:
        builder.store(arguments[2], _block(builder, *arguments[:2]), align=4)

    return types.void(types.CPointer(types.float32), types.intp, _lanes), build


@intrinsic
def _prefetch(_: Any, row: Any, column: Any) -> Any:
    """Ask the processor to fetch `row[column]` into its cache."""

    def build(_: Any, builder: Any, __: Any, arguments: Any) -> None:
        address = builder.bitcast(builder.gep(arguments[0], arguments[1:]), cgutils.voidptr_t)
        signature = ir.FunctionType(ir.VoidType(), [address.type, _WORD, _WORD, _WORD])
        function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        builder.call(function, [address, _WORD(0), _WORD(3), _WORD(1)])

    return types.void(row, types.intp), build


@intrinsic
def _before(_: Any, values: Any) -> Any:
    """In each lane, the sum of the lanes before it."""

    def build(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        def shifted(lanes: Any, step: int) -> Any:
            sources = [lane - step if lane >= step else LANES for lane in range(LANES)]
            return builder.shuffle_vector(lanes, _FLOATS(None), _INTEGERS(sources))

        before = shifted(arguments[0], 1)
        for step in (1, 2, 4):
            before = builder.fadd(before, shifted(before, step))
        return before

    return _lanes(_lanes), build


@intrinsic
def _reached(_: Any, values: Any, targets: Any) -> Any:
    """A bit for each lane, set where its value is at most its target."""

    def build(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        return builder.zext(builder.bitcast(builder.fcmp_ordered("<=", *arguments), ir.IntType(LANES)), cgutils.intp_t)

    return types.intp(_lanes, _lanes), build


@intrinsic
def _bits(_: Any, value: Any) -> Any:
    """How many bits are set."""
    return types.intp(types.intp), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


@intrinsic
def _total(_: Any, values: Any) -> Any:
    """The sum of the lanes, by halves."""

    def build(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        sums = arguments[0]
        for step in (4, 2, 1):
            partners = _INTEGERS([lane ^ step for lane in range(LANES)])
            sums = builder.fadd(sums, builder.shuffle_vector(sums, sums, partners))
        return builder.extract_element(sums, _WORD(0))

    return types.float32(_lanes), build


def _define(symbol: Callable[..., Any], instruction: str) -> None:
    """Give `Lanes` one arithmetic operator."""
    type_callable(symbol)(lambda _: lambda left, right: _lanes if left == right == _lanes else None)
    lower_builtin(symbol, Lanes, Lanes)(lambda _, builder, __, pair: getattr(builder, instruction)(*pair))


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


def aligned(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """Make zeros that begin at a cache line, so that no block of a padded row lies across two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _LINE, np.uint8)
    return memory[-memory.ctypes.data % _LINE :][:size].view(dtype).reshape(shape)


def fill_uniforms(bits: np.ndarray, uniforms: np.ndarray) -> None:
    """Make two numbers in [0, 1) from every 64 random bits, several times quicker than `Generator.random`."""
    _scale(bits.view(np.uint32), uniforms)


@kernel
def _scale(halves: np.ndarray, uniforms: np.ndarray) -> None:
    for i in range(len(halves)):
        uniforms[i] = np.float32(np.int32(halves[i] >> 8)) * np.float32(2**-24)


# Places in the kernel's scratch row: the passage's weights, the same under a word's mask, 1 / (N_k + Vλ), β, the
# running sums of each component, and ones around a zero, which blank topic k when read from `_BLANK - k`.
_ROOM = 576
_PASSAGE, _MASKED, _INVERSE, _BETA, _DISC, _CONT, _ONES, _BLANK, _END = range(0, 9 * _ROOM, _ROOM)
# How many tokens ahead a word's rows are fetched.
_AHEAD = 4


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
    mask_of_word: np.ndarray,
    masks: np.ndarray,
    uniforms: np.ndarray,
) -> None:
    """Redraw every token's topic in place.

    Topic rows are padded to a multiple of eight, with zeros (`beta` with ones). Where `mixed[j]` is set,
    π = α / (α + β) with α = `alpha_base[j] + alpha_slope * N_kj`; elsewhere π = 1. Where `mask_of_word[j]` is not
    negative, that row of `masks` multiplies the final weights.
    """
    if n_jk.shape[1] > _ROOM:
        raise ValueError(f"The sweep has room for {_ROOM} topics.")
    scratch = aligned((_END,), np.float32)
    scratch[_BETA : _BETA + beta.size] = beta[0]
    scratch[_ONES:] = 1
    scratch[_BLANK] = 0
    _sweep(
        token_word, passage_offsets, word_language, z, n_jk, n_lk, n_dk, eta, lam, v_lam, topics,
        mixed.view(np.uint8), alpha_slope, alpha_base, cont, cont_left_out,
        mask_of_word, masks if len(masks) else None, uniforms, scratch,
    )  # fmt: skip


@kernel
def _sweep(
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
    cont: np.ndarray,
    cont_left_out: np.ndarray,
    mask_of_word: np.ndarray,
    masks: np.ndarray | None,
    uniforms: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Remove, weigh, draw and add each token.

    The token is removed in registers only: most tokens keep their topic, so its own weight is tested first, and
    memory is written only when it moves. With None for `masks`, numba compiles a kernel that has no code for them.
    """
    width = n_jk.shape[1]
    last = len(z) - 1
    offsets = _row(passage_offsets, 0)
    words = _row(token_word, 0)
    drawn = _row(z, 0)
    kept = _row(scratch, 0)
    one = np.float32(1)
    zeros = _spread(0)
    lams = _spread(lam)
    slopes = _spread(alpha_slope)
    language = -1
    n_k = _row(n_lk, 0)
    size_prior = one

    for d in range(len(passage_offsets) - 1):
        n_d = _row(n_dk, d)
        eta_d = _row(eta, d)
        for k in range(0, width, LANES):
            _store(kept, _PASSAGE + k, _load(n_d, k) + _load(eta_d, k))
        for i in range(offsets[d], offsets[d + 1]):
            # Remove.
            j = words[i]
            old = drawn[i]
            soon = i + _AHEAD if i + _AHEAD < last else last
            if _row(word_language, j)[0] != language:
                language = _row(word_language, j)[0]
                n_k = _row(n_lk, language)
                size_prior = _row(v_lam, language)[0]
                for k in range(topics):
                    kept[_INVERSE + k] = one / (np.float32(n_k[k]) + size_prior)
            n_j = _row(n_jk, j)
            n_soon = _row(n_jk, words[soon])
            blank = _row(scratch, _BLANK - old)
            own_count = np.float32(n_j[old]) - one
            own_disc = (own_count + lam) / (np.float32(np.int32(n_k[old] - 1)) + size_prior)
            own_passage = np.float32(n_d[old]) - one + eta_d[old]

            # Mask. The passage's weight is a factor of the final weight, and no part of either component's sum.
            passage_at = _PASSAGE
            if masks is not None and _row(mask_of_word, j)[0] >= 0:
                mask = _row(masks, _row(mask_of_word, j)[0])
                for k in range(0, width, LANES):
                    _store(kept, _MASKED + k, _load(kept, _PASSAGE + k) * _load(mask, k))
                own_passage *= mask[old]
                passage_at = _MASKED

            # Weigh, and draw the token's own topic or a place in the other topics' weights.
            by_disc = zeros
            k = 0
            if _row(mixed, j)[0]:
                _prefetch(_row(cont_left_out, words[soon]), drawn[soon])
                cont_j = _row(cont, j)
                cont_soon = _row(cont, words[soon])
                base = _row(alpha_base, j)[0]
                own_cont = _row(cont_left_out, j)[old]
                own_alpha = base + alpha_slope * own_count
                own_passage /= own_alpha + kept[_BETA + old]
                by_cont = disc_sum = cont_sum = zeros
                while k < width:
                    _prefetch(n_soon, k)
                    _prefetch(cont_soon, k)
                    counts = _load(n_j, k)
                    keep = _load(blank, k)
                    betas = _load(kept, _BETA + k)
                    disc = (counts + lams) * (_load(kept, _INVERSE + k) * keep)
                    density = _load(cont_j, k) * keep
                    alphas = _spread(base) + slopes * counts
                    passage = _load(kept, passage_at + k) / (alphas + betas)
                    disc_sum = disc_sum + disc
                    cont_sum = cont_sum + density
                    by_disc = by_disc + passage * (alphas * disc)
                    by_cont = by_cont + passage * (betas * density)
                    _store(kept, _DISC + k, by_disc)
                    _store(kept, _CONT + k, by_cont)
                    k += LANES
                # Each component is scaled by the other's sum, which is the same as dividing by its own.
                disc_scale = _total(cont_sum) + own_cont
                cont_scale = _total(disc_sum) + own_disc
                own = (own_alpha * own_disc * disc_scale + kept[_BETA + old] * own_cont * cont_scale) * own_passage
                disc_weight = _total(by_disc) * disc_scale
                target = _row(uniforms, i)[0] * (own + disc_weight + _total(by_cont) * cont_scale) - own
                if target < 0:
                    continue
                if target >= disc_weight:
                    sums = _row(scratch, _CONT)
                    target = (target - disc_weight) / cont_scale
                else:
                    sums = _row(scratch, _DISC)
                    target = target / disc_scale
            else:
                while k < width:
                    _prefetch(n_soon, k)
                    disc = (_load(n_j, k) + lams) * _load(kept, _INVERSE + k)
                    by_disc = by_disc + disc * (_load(kept, passage_at + k) * _load(blank, k))
                    _store(kept, _DISC + k, by_disc)
                    k += LANES
                own = own_disc * own_passage
                sums = _row(scratch, _DISC)
                target = _row(uniforms, i)[0] * (own + _total(by_disc)) - own
                if target < 0:
                    continue

            # The weights are laid end to end lane by lane, so find the lane and then the block.
            before = _before(_load(sums, width - LANES))
            targets = _spread(target)
            lane = (_bits(_reached(before, targets)) - 1) & (LANES - 1)
            new = lane
            k = 0
            while k < width - LANES:
                new += LANES * ((_reached(_load(sums, k), targets - before) >> lane) & 1)
                k += LANES
            if new >= topics:
                continue  # Rounding reached the padding.
            if masks is not None and kept[passage_at + new] == 0:
                continue  # Rounding reached a masked topic.

            # Add.
            drawn[i] = new
            for topic, change in ((np.intp(old), -1), (new, 1)):
                n_j[topic] += change
                n_k[topic] += change
                n_d[topic] += change
                kept[_INVERSE + topic] = one / (np.float32(n_k[topic]) + size_prior)
                kept[_PASSAGE + topic] = np.float32(n_d[topic]) + eta_d[topic]
