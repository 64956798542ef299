package executor

import "time"

// Stepped runs jobs on the caller's goroutine, and only when its clock is advanced. The zero value
// is ready to use.
type Stepped struct {
	// Delay, if set, gives each job's time to finish. Differing delays reorder the results.
	Delay func() time.Duration
	// Deaf makes cancelled jobs take their full time, as a source that ignores its context would.
	Deaf bool

	elapsed time.Duration
	waiting []timedJob
}

type timedJob struct {
	Job
	due time.Duration
}

// Start implements [Executor].
func (s *Stepped) Start(job Job) {
	due := s.elapsed
	if s.Delay != nil {
		due += s.Delay()
	}
	s.waiting = append(s.waiting, timedJob{job, due})
}

// Now implements [Executor].
func (s *Stepped) Now() time.Time { return time.Unix(0, 0).Add(s.elapsed) }

// Advance moves the clock on and runs the jobs that are due, in the order in which they started.
func (s *Stepped) Advance(by time.Duration) {
	s.elapsed += by
	later := s.waiting[:0]
	for _, job := range s.waiting {
		switch err := job.Context().Err(); {
		case err != nil && !s.Deaf:
			job.Fail(err)
		case job.due <= s.elapsed:
			job.Run(job.Context())
		default:
			later = append(later, job)
		}
	}
	clear(s.waiting[len(later):])
	s.waiting = later
}

// Waiting returns the number of jobs that have not finished.
func (s *Stepped) Waiting() int { return len(s.waiting) }
