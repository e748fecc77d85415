package pattern

import (
	"bytes"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// A stateID is where a state's row starts in a dfa's table. The first few values are
// outcomes, not states.
type stateID uint32

const (
	unknown stateID = iota // The transition has not been worked out yet.
	matched
	failed
	initial // The state at the start of a line.
)

const (
	// maxBytes bounds the memory of a dfa, at about a thousand states. One that needs
	// more starts afresh, and is then about as fast as package regexp.
	maxBytes = 256 << 10
	// entryBytes is roughly what an entry of a map takes.
	entryBytes = 48
	// endOfLine is how package syntax denotes the absence of a rune.
	endOfLine rune = -1
)

// A dfa runs a regular expression as a deterministic automaton, whose states it
// builds as lines lead to them, in the manner of RE2. It is not safe for concurrent use.
type dfa struct {
	program *syntax.Prog
	// prefix starts every match; when complete is set, it is the whole of it.
	prefix   []byte
	complete bool
	anchored bool
	// wordAware is set when the program tests for word boundaries.
	wordAware bool

	// ASCII bytes that the program cannot tell apart share a column of the table. All
	// other bytes have column 0, which stays unknown.
	columns [256]uint8
	width   int
	// table holds each state's transitions on ASCII, and wide those on other runes.
	table  []stateID
	wide   map[wideKey]stateID
	states []state
	ids    map[string]stateID
	bytes  int

	visited []bool
}

// A state is the set of instructions that wait for the next rune.
type state struct {
	threads []uint32
	// previous stands for the rune before: a word character, a line feed, another one, or none.
	previous rune
	// atEnd is the outcome when the line ends here.
	atEnd stateID
}

type wideKey struct {
	from stateID
	r    rune
}

func newDFA(program *syntax.Prog) *dfa {
	prefix, complete := program.Prefix()
	d := &dfa{
		program:  program,
		prefix:   []byte(prefix),
		complete: complete,
		anchored: program.StartCond()&syntax.EmptyBeginText != 0,
		wordAware: slices.ContainsFunc(program.Inst, func(inst syntax.Inst) bool {
			const boundaries = syntax.EmptyWordBoundary | syntax.EmptyNoWordBoundary
			return inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&boundaries != 0
		}),
		visited: make([]bool, len(program.Inst)),
	}
	d.assignColumns()
	d.reset()
	return d
}

func (d *dfa) assignColumns() {
	// Each test of a rune splits the columns that have bytes on both of its sides.
	split := func(test func(rune) bool) {
		var renamed [2 * (utf8.RuneSelf + 1)]uint8
		d.width = 1
		for b := range rune(utf8.RuneSelf) {
			side := 2 * int(d.columns[b])
			if test(b) {
				side++
			}
			if renamed[side] == 0 {
				renamed[side] = uint8(d.width)
				d.width++
			}
			d.columns[b] = renamed[side]
		}
	}
	split(syntax.IsWordChar)
	split(func(r rune) bool { return r == '\n' })
	done := map[string]bool{}
	for i := range d.program.Inst {
		inst := &d.program.Inst[i]
		if key := string(inst.Rune) + string(rune(inst.Arg)); len(inst.Rune) > 0 && !done[key] {
			done[key] = true
			split(inst.MatchRune)
		}
	}
}

func (d *dfa) reset() {
	d.table, d.states, d.bytes = make([]stateID, initial), nil, 0
	d.wide = map[wideKey]stateID{}
	d.ids = map[string]stateID{}
	d.intern(state{previous: endOfLine})
}

func (d *dfa) state(id stateID) *state { return &d.states[uint32(id-initial)/uint32(d.width)] }

func (d *dfa) match(line []byte) bool {
	start := bytes.Index(line, d.prefix)
	if start < 0 || d.complete {
		return start >= 0
	}
	line = line[start:]
	s := initial
	for {
		var n int
		s, n = d.run(s, line)
		if line = line[n:]; len(line) == 0 {
			break
		}
		r, size := utf8.DecodeRune(line)
		if s = d.step(s, r); s < initial {
			return s == matched
		}
		line = line[size:]
	}
	last := d.state(s)
	if last.atEnd == unknown {
		last.atEnd = failed
		if _, ok := d.advance(*last, endOfLine); ok {
			last.atEnd = matched
		}
	}
	return last.atEnd == matched
}

// run follows the table from s for as long as it leads to states, and returns the
// last one with the number of bytes read.
func (d *dfa) run(s stateID, line []byte) (stateID, int) {
	table := d.table
	for i, b := range line {
		to := table[s+stateID(d.columns[b])]
		if to < initial {
			return s, i
		}
		s = to
	}
	return s, len(line)
}

// step returns where r leads from a state, and remembers it.
func (d *dfa) step(from stateID, r rune) stateID {
	if to := d.known(from, r); to != unknown {
		return to
	}
	if d.bytes >= maxBytes {
		current := *d.state(from)
		d.reset()
		from = d.intern(current)
	}
	var to stateID
	switch threads, ok := d.advance(*d.state(from), r); {
	case ok:
		to = matched
	case d.anchored && len(threads) == 0:
		to = failed
	case d.wordAware && syntax.IsWordChar(r):
		to = d.intern(state{threads: threads, previous: 'w'})
	case r == '\n':
		to = d.intern(state{threads: threads, previous: r})
	default:
		to = d.intern(state{threads: threads, previous: ' '})
	}
	if r < utf8.RuneSelf {
		d.table[from+stateID(d.columns[r])] = to
	} else {
		d.wide[wideKey{from, r}] = to
		d.bytes += entryBytes
	}
	return to
}

func (d *dfa) known(from stateID, r rune) stateID {
	if r < utf8.RuneSelf {
		return d.table[from+stateID(d.columns[r])]
	}
	return d.wide[wideKey{from, r}]
}

// advance runs the threads of s, and a new one from the program's start, over r.
// It returns those that survive, or reports that one matched before r.
func (d *dfa) advance(s state, r rune) (threads []uint32, matched bool) {
	context := syntax.EmptyOpContext(s.previous, r)
	clear(d.visited)
	stack := append(slices.Clone(s.threads), uint32(d.program.Start))
	for len(stack) > 0 {
		pc := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if d.visited[pc] {
			continue
		}
		d.visited[pc] = true
		switch inst := &d.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return nil, true
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstNop, syntax.InstCapture:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				stack = append(stack, inst.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if inst.MatchRune(r) {
				threads = append(threads, inst.Out)
			}
		}
	}
	slices.Sort(threads)
	return slices.Compact(threads), false
}

// intern returns the id of a state, which it adds if it is new.
func (d *dfa) intern(s state) stateID {
	key := append(make([]byte, 0, 1+4*len(s.threads)), byte(s.previous))
	for _, pc := range s.threads {
		key = binary.LittleEndian.AppendUint32(key, pc)
	}
	id, ok := d.ids[string(key)]
	if !ok {
		id = stateID(len(d.table))
		d.ids[string(key)] = id
		d.states = append(d.states, s)
		d.table = append(d.table, make([]stateID, d.width)...)
		d.bytes += 4*d.width + 2*len(key) + 2*entryBytes
	}
	return id
}
