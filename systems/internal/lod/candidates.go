package lod

// candidate is a node that a query requires to be refined.
type candidate struct {
	rank  float64
	query *Query
	node  int32
}

// candidates is a heap that gives the highest rank first, or else a stack. It does not use
// container/heap, which would allocate for each candidate in every tick.
type candidates struct {
	all    []candidate
	ranked bool
}

func (h *candidates) push(c candidate) {
	h.all = append(h.all, c)
	at := len(h.all) - 1
	for ; h.ranked && at > 0 && h.all[(at-1)/2].rank < c.rank; at = (at - 1) / 2 {
		h.all[at] = h.all[(at-1)/2]
	}
	h.all[at] = c
}

func (h *candidates) pop() candidate {
	heap := h.all
	top, last := heap[0], heap[len(heap)-1]
	if h.all = heap[:len(heap)-1]; !h.ranked {
		return last
	}
	at := 0
	for child := 1; child < len(h.all); at, child = child, 2*child+1 {
		if child+1 < len(h.all) && heap[child+1].rank > heap[child].rank {
			child++
		}
		if heap[child].rank <= last.rank {
			break
		}
		heap[at] = heap[child]
	}
	heap[at] = last
	return top
}
