package command

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// watchMemory samples a process and its descendants until peak is called, which returns the most KiB
// that they held together. It needs Linux's /proc, and elsewhere finds 0.
func watchMemory(pid int) (peak func() int) {
	result := make(chan int)
	go func() {
		// A sample walks the page tables, so a long run is sampled less often.
		for most, pause := 0, 2*time.Millisecond; ; pause = min(pause*11/10, 100*time.Millisecond) {
			select {
			case result <- most:
				return
			case <-time.After(pause):
				most = max(most, treeKiB(fmt.Sprint(pid)))
			}
		}
	}()
	return func() int { return <-result }
}

// treeKiB adds up proportional set sizes, so that a page which the processes share counts once. A
// process that has just ended counts nothing.
func treeKiB(pid string) (total int) {
	rollup, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup")
	_, size, _ := strings.Cut(string(rollup), "\nPss:")
	_, _ = fmt.Sscan(size, &total)
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += treeKiB(child)
		}
	}
	return total
}
