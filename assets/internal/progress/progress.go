package progress

import "sync"

// total is what the count runs to. It is fixed because a stage often learns its size only when the
// one before it is done.
const total = 1000

// Span is the share of a job that one stage takes. The zero value reports nothing.
type Span struct {
	meter      *meter
	start, end float64
}

type meter struct {
	mutex  sync.Mutex
	report func(done, total int)
	done   int
}

// New returns the span of a whole job. The report is never called concurrently, and may be nil.
func New(report func(done, total int)) Span {
	if report == nil {
		return Span{}
	}
	return Span{meter: &meter{report: report}, end: 1}
}

// Part returns the part of the span between two fractions of it.
func (s Span) Part(from, to float64) Span {
	return Span{meter: s.meter, start: s.at(from), end: s.at(to)}
}

func (s Span) at(fraction float64) float64 {
	return s.start + fraction*(s.end-s.start)
}

// Steps divides the span into equal steps, and returns the function to call after each.
func (s Span) Steps(count int) (step func()) {
	if s.meter == nil {
		return func() {}
	}
	taken := 0
	return func() {
		s.meter.mutex.Lock()
		defer s.meter.mutex.Unlock()
		taken++
		s.meter.rise(min(max(int(total*s.at(float64(taken)/float64(count))), 1), total-1))
	}
}

// Finish reports that the whole job is done, unless it took no step at all.
func (s Span) Finish() {
	if s.meter == nil {
		return
	}
	s.meter.mutex.Lock()
	defer s.meter.mutex.Unlock()
	if s.meter.done > 0 {
		s.meter.rise(total)
	}
}

func (m *meter) rise(done int) {
	if done > m.done {
		m.done = done
		m.report(done, total)
	}
}
