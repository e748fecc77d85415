package work

// turns is the order of a workqueue in which owners take turns, and each
// owner's keys keep their order. The workqueue does the locking.
type turns[K comparable] struct {
	owner  func(K) string
	owners []string
	keys   map[string][]K
	len    int
}

func newTurns[K comparable](owner func(K) string) *turns[K] {
	return &turns[K]{owner: owner, keys: map[string][]K{}}
}

func (t *turns[K]) Touch(K) {}

func (t *turns[K]) Len() int { return t.len }

func (t *turns[K]) Push(key K) {
	owner := t.owner(key)
	if len(t.keys[owner]) == 0 {
		t.owners = append(t.owners, owner)
	}
	t.keys[owner] = append(t.keys[owner], key)
	t.len++
}

func (t *turns[K]) Pop() K {
	owner := t.owners[0]
	keys := t.keys[owner]
	t.owners = t.owners[1:]
	if len(keys) == 1 {
		delete(t.keys, owner)
	} else {
		t.keys[owner] = keys[1:]
		t.owners = append(t.owners, owner)
	}
	t.len--
	return keys[0]
}
