"""Memory, reclaimed by marking whatever the stack, the static records or a marked object may point to.

Any word that looks like an address counts as one, so compiled code keeps no books. Objects never move. A
block holds cells of one size, or part of one large object. Allocation walks runs of unmarked cells, so
there is no sweep over single cells.
"""

from pybridge.engines.native.kernel.api import (
    PAYLOAD,
    U8,
    U32,
    WORD,
    Array,
    Record,
    Trailing,
    address,
    at,
    cold,
    export,
    inline,
    scratch,
    static,
)
from pybridge.engines.native.kernel.intrinsics import read_shared, spill_registers, zero_bytes
from pybridge.engines.native.records import Value
from pybridge.engines.native.runtime.control import FATAL_ERROR, control, fail

GRAIN = 16
BLOCK = 8192
SMALL = 512
MEDIUM = 4096
MEDIUM_STEP = 256
SIZE_CLASSES = 48
# Collecting this often keeps a small world within the processor's cache.
LEAST_BUDGET = 1 << 20


class Heap(Record):
    start: int
    capacity: int
    """In blocks, as are the next three."""
    top: int
    small_search: int
    large_search: int
    sizes: Array[int]
    """For each block: 0 if free, its cells' size, or minus the way back to its large object's first block."""
    onward: Array[int]
    """For each block: while marking, whether it is in use; then 1 + the next block with free cells."""
    marks: Array[U8]
    pending: Array[U32]
    """Marked objects that are still to be read, in grains from the start."""
    pending_count: int
    roots: Array[int]
    root_count: int
    allocated: int
    budget: int
    paused: bool


class Runs(Record):
    """Four words for each size class: the next free cell, the end of its run, the end of its block, and
    1 + the next block with free cells."""

    words: Trailing[int]


heap = static(Heap)
runs = static(Runs, 4 * SIZE_CLASSES)


@inline
def allocate(size: int) -> int:
    """The address of `size` zeroed bytes."""
    if size <= SMALL:
        grains = (size + GRAIN - 1) >> 4
        run = runs.words + 4 * grains
        cell = run[0]
        if cell + grains * GRAIN <= run[1]:
            run[0] = cell + grains * GRAIN
            return cell
    return allocate_slowly(size)


@inline
def size_class(size: int) -> int:
    return size // GRAIN if size <= SMALL else SMALL // GRAIN + (size - SMALL) // MEDIUM_STEP


def allocate_slowly(wanted: int) -> int:
    if wanted > MEDIUM:
        collect_if_due()
        size = (wanted + GRAIN - 1) // GRAIN * GRAIN
        cell = heap.start + BLOCK * take_blocks(size)
        heap.allocated += (size + BLOCK - 1) // BLOCK * BLOCK
        zero_bytes(at(Array[int], cell), size)
        return cell
    step = GRAIN if wanted <= SMALL else MEDIUM_STEP
    size = (wanted + step - 1) // step * step
    run = runs.words + 4 * size_class(size)
    while run[0] + size > run[1]:
        find_run(run, size)
    run[0] += size
    return run[0] - size


def find_run(run: Array[int], size: int) -> None:
    cell = run[1]
    if cell + size > run[2]:
        collect_if_due()
        if not run[3]:
            fresh = heap.start + BLOCK * take_blocks(size)
            run[2] = fresh + BLOCK
            open_run(run, fresh, fresh + BLOCK // size * size)
            return
        cell = heap.start + BLOCK * (run[3] - 1)
        run[2], run[3] = cell + BLOCK, heap.onward[run[3] - 1]
    while cell + size <= run[2] and is_marked(cell):
        cell += size
    end = cell
    while end + size <= run[2] and not is_marked(end):
        end += size
    open_run(run, cell, end)


def open_run(run: Array[int], start: int, end: int) -> None:
    run[0], run[1] = start, end
    heap.allocated += end - start
    zero_bytes(at(Array[int], start), end - start)


@inline
def is_marked(cell: int) -> bool:
    return heap.marks[(cell - heap.start) >> 4] != 0


def take_blocks(size: int) -> int:
    """The first of enough free blocks in a row."""
    count = (size + BLOCK - 1) // BLOCK
    first = find_blocks(count)
    if first < 0 and not heap.paused:
        collect()
        first = find_blocks(count)
    if first < 0:
        raise out_of_memory()
    heap.top = max(heap.top, first + count)
    for index in range(count):
        heap.sizes[first + index] = -index
    heap.sizes[first] = size
    return first


def out_of_memory() -> Exception:
    raise fail(FATAL_ERROR, "The model is out of memory: a list, a string or the world is too large.")


def find_blocks(count: int) -> int:
    first = heap.small_search if count == 1 else heap.large_search
    end = first
    while end < first + count and end < heap.top:
        if heap.sizes[end]:
            first = end + 1
        end += 1
    if first + count > heap.capacity:
        return -1
    if count == 1:
        heap.small_search = first + 1
    else:
        heap.large_search = first + count
    return first


@inline
def collect_if_due() -> None:
    if heap.allocated > heap.budget and not heap.paused:
        collect()


@export
@cold
def collect() -> None:
    spill_registers()
    mark_everything()
    live = 0
    for block in range(heap.top - 1, -1, -1):
        size = heap.sizes[block]
        if size > 0 and not heap.onward[block]:
            for index in range((size + BLOCK - 1) // BLOCK):
                heap.sizes[block + index] = 0
        elif size > 0:
            live += max(size, BLOCK)
            if size <= MEDIUM:
                run = runs.words + 4 * size_class(size)
                heap.onward[block], run[3] = run[3], block + 1
    heap.small_search = heap.large_search = heap.allocated = 0
    heap.budget = max(LEAST_BUDGET, 2 * live)


@export
def survived(value: Value) -> bool:
    """Only meaningful before anything more is allocated."""
    return is_marked(address(value))


@cold
def mark_everything() -> None:
    zero_bytes(runs.words, 4 * SIZE_CLASSES * WORD)
    zero_bytes(heap.marks, heap.top * BLOCK // GRAIN)
    zero_bytes(heap.onward, heap.top * WORD)
    # Read back from memory, or LLVM would know that only one word may be read at this address.
    cell = scratch(int, 1)
    cell[0] = address(cell)
    here = read_shared(cell)
    stack, depth = at(Array[int], here), (control.stack_base - here) // WORD
    mark_words(stack, depth, 0)
    # An optimised loop may hold only the address just past an object.
    mark_words(stack, depth, WORD)
    mark_words(heap.roots, heap.root_count, 0)
    while heap.pending_count:
        heap.pending_count -= 1
        offset = heap.pending[heap.pending_count] * GRAIN
        mark_words(at(Array[int], heap.start + offset), heap.sizes[offset // BLOCK] // WORD, 0)


def mark_words(words: Array[int], count: int, back: int) -> None:
    start, extent = heap.start + back, heap.top * BLOCK
    for index in range(count):
        offset = (words[index] & PAYLOAD) - start
        if offset < 0 or offset >= extent:
            continue
        block = offset // BLOCK
        block += min(heap.sizes[block], 0)
        size = heap.sizes[block]
        if size == 0:
            continue
        inside = (offset - block * BLOCK) // size * size
        cell = block * BLOCK + inside
        if inside + size <= max(size, BLOCK) and not heap.marks[cell >> 4]:
            heap.marks[cell >> 4] = 1
            heap.onward[block] = 1
            heap.pending[heap.pending_count] = cell >> 4
            heap.pending_count += 1


@inline
def words_of(record: Value) -> Array[Value]:
    """A record as an array, for variables that are known by position. Not for use in inline functions,
    where LLVM takes it that an array and a field are never the same memory."""
    return at(Array[Value], address(record))
