package systems

import "errors"

const maxReportCount = 1000

var errTooManyReports = errors.New("1000 distinct errors have been reported; no more are reported until Engine.Reset")

// reporter is the resource that passes each distinct error to Options.Report once. It stops at
// maxReportCount, so that a broken world cannot fill memory.
type reporter struct {
	callback func(error)
	reported map[string]struct{}
	// quietEndTick is the tick before which an invalidation does not reset reported.
	quietEndTick uint64
}

func (r *reporter) report(err error) {
	message := err.Error()
	if _, isReported := r.reported[message]; isReported || len(r.reported) == maxReportCount {
		return
	}
	if r.reported == nil {
		r.reported = map[string]struct{}{}
	}
	r.reported[message] = struct{}{}
	r.callback(err)
	if len(r.reported) == maxReportCount {
		r.callback(errTooManyReports)
	}
}

func (r *reporter) reset() { r.reported = nil }

// resetForInvalidation lets a file that is saved broken a second time be reported again. It does nothing
// under continuous invalidation, which would repeat every error with every load.
func (r *reporter) resetForInvalidation(tick uint64) {
	const quietTickCount = 30
	if tick >= r.quietEndTick {
		r.reset()
	}
	r.quietEndTick = tick + quietTickCount
}
