package pattern

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"
	"math/bits"
	"slices"
)

// A Filter finds the lines on which patterns may match, at a cost that hardly
// depends on how many there are. It is safe for concurrent use.
//
// It hashes short pieces of the text, grams, and looks them up in tables that fit
// the processor's cache. Wherever a long literal starts, it spans an 8-byte gram at a
// multiple of 4, so the text is sampled only there. For the few short literals, a
// 4-byte gram is sampled at every other byte.
type Filter struct {
	// These have a bit, and a byte, for each slot, which is 1 if a gram hashes to it.
	maybeLong  [1 << longBits / 32]uint32
	maybeShort [1 << shortBits]uint8
	long       gramTable
	short      gramTable
}

const (
	longGram    = 8
	shortGram   = 4
	stride      = 4
	shortStride = 2
	// longLiteral is the length from which a literal spans a sampled gram.
	longLiteral = longGram + stride - 1

	longBits  = 18
	shortBits = 16

	// caseBit is set in every byte of a gram, so that one look-up serves both cases. Only
	// the sieve for short grams tells them apart, since "FAIL" is rare and "fail" is not.
	caseBit  = 0x20
	caseBits = caseBit * 0x0101010101010101

	// These are the bytes of a gram that are certain to lie within its literal.
	longKey, shortKey = 1<<64 - 1, 1<<24 - 1

	// The multipliers of Fibonacci hashing.
	golden64 = 0x9E3779B97F4A7C15
	golden32 = 0x9E3779B1
)

// Candidate is a line that holds a literal of one or more patterns.
type Candidate struct {
	// Start and End are the line's bounds in the text, without its line feed.
	Start, End int
	// Patterns are indexes into the Filter's patterns, ascending. The slice is
	// reused for the next Candidate.
	Patterns []int
}

// NewFilter returns a Filter for the patterns. One that is not Filterable is never a
// candidate. The sample, which may be nil, is text like that to be searched: the Filter
// then looks for what is rare there. It changes the speed, and never what can match.
func NewFilter(patterns []*Pattern, sample []byte) *Filter {
	f := &Filter{}
	long, short := chooseGrams(patterns, sample)
	for _, g := range long {
		slot := longSlot(g.value)
		f.maybeLong[slot/32] |= 1 << (slot % 32)
	}
	for _, g := range short {
		for spelling := range g.spellings() {
			f.maybeShort[shortSlot(spelling)] = 1
		}
	}
	f.long, f.short = newGramTable(long, longKey), newGramTable(short, shortKey)
	return f
}

func longSlot(gram uint64) uint64 { return gram * golden64 >> (64 - longBits) }

// shortSlot hashes only the low five bits of a gram's last byte, which tell letters apart.
// A gram that ends past its literal then takes 32 slots and not 256.
func shortSlot(gram uint64) uint32 {
	return uint32(gram) * (golden32 << 3 & math.MaxUint32) >> (32 - shortBits)
}

// Candidates returns the lines of text that hold a literal, in order.
func (f *Filter) Candidates(text []byte) iter.Seq[Candidate] {
	return func(yield func(Candidate) bool) {
		line := Candidate{End: -1}
		flush := func() bool {
			slices.Sort(line.Patterns)
			line.Patterns = slices.Compact(line.Patterns)
			return len(line.Patterns) == 0 || yield(line)
		}
		for at, table := range f.suspects(text) {
			value := gramValue(text[at:])
			grams := table.bucket(value)
			for i := range grams {
				if g := &grams[i]; (g.value^value)&table.key == 0 && g.literal.startsAt(text, at-g.offset) {
					if at > line.End {
						if !flush() {
							return
						}
						line = lineAround(text, line, at)
					}
					line.Patterns = append(line.Patterns, g.pattern)
				}
			}
		}
		flush()
	}
}

// lineAround returns the line of text that holds position at, which lies after previous.
func lineAround(text []byte, previous Candidate, at int) Candidate {
	line := Candidate{Start: previous.End + 1, Patterns: previous.Patterns[:0]}
	// In a flood it is the very next line, and only the forward search is vectorized.
	if between := text[line.Start:at]; bytes.IndexByte(between, '\n') >= 0 {
		line.Start += bytes.LastIndexByte(between, '\n') + 1
	}
	line.End = len(text)
	if i := bytes.IndexByte(text[at:], '\n'); i >= 0 {
		line.End = at + i
	}
	return line
}

// suspects returns, in order, each place in text where a gram of a table may start.
func (f *Filter) suspects(text []byte) iter.Seq2[int, *gramTable] {
	return func(yield func(int, *gramTable) bool) {
		tables := [...]*gramTable{&f.long, &f.short, &f.short, nil}
		var flags [block / stride]uint8
		for from := 0; from < len(text); from += block {
			f.sieve(text[from:], &flags)
			for i := 0; i < len(flags); i += 8 {
				for set := binary.LittleEndian.Uint64(flags[i:]); set != 0; set &= set - 1 {
					flag := bits.TrailingZeros64(set)
					at := from + (i+flag/8)*stride + flag&secondShort
					if at >= len(text) || !yield(at, tables[flag%4]) {
						return
					}
				}
			}
		}
	}
}

const (
	// block is how many bytes are sieved at a time.
	block = 1024
	// A stride's flags have bit 0 for its long gram, bit 1 for its first short gram,
	// and for the second the bit whose number is also that gram's offset.
	secondShort = shortStride
)

// sieve sets the flags of each stride in the first block of text. This is where a
// scan spends its time, so no branch and no store's address depends on the text.
func (f *Filter) sieve(text []byte, flags *[block / stride]uint8) {
	if len(text) < block+longGram {
		var padded [block + longGram]byte
		copy(padded[:], text)
		f.sieve(padded[:], flags)
		return
	}
	window := (*[block + longGram]byte)(text)
	for i := range flags {
		gram := binary.LittleEndian.Uint64(window[i*stride : i*stride+longGram])
		short := uint32(f.maybeShort[shortSlot(gram)]) + 2*uint32(f.maybeShort[shortSlot(gram>>(8*shortStride))])
		slot := longSlot(gram | caseBits)
		flags[i] = uint8(2*short + f.maybeLong[slot/32]>>(slot%32)&1)
	}
}
