package pngrows

const lastFilter = 4

// unfilter adds back what was predicted from the pixels to the left and above. Both rows start with
// their filter's byte.
func (f *format) unfilter(row, above []byte) {
	filter, step := row[0], max(f.channels*f.depth/8, 1)
	row, above = row[1:], above[1:len(row)]
	switch filter {
	case 1:
		for first := range step {
			var left byte
			for i := first; i < len(row); i += step {
				left += row[i]
				row[i] = left
			}
		}
	case 2:
		for i := range row {
			row[i] += above[i]
		}
	case 3:
		for first := range step {
			var left byte
			for i := first; i < len(row); i += step {
				left = row[i] + byte((uint(left)+uint(above[i]))/2)
				row[i] = left
			}
		}
	case 4:
		for first := 0; first < step; first += 2 {
			// An odd channel out is done beside itself.
			unpaeth(row[first:], above[first:], step, min(1, step-1-first))
		}
	}
}

// unpaeth does two channels, so many bytes apart. Each byte waits for the one to its left, and the
// processor works on the other channel meanwhile.
func unpaeth(row, above []byte, step, apart int) {
	var left, corner, otherLeft, otherCorner int
	above = above[:len(row)]
	for i := 0; i+apart < len(row); i += step {
		up, otherUp := int(above[i]), int(above[i+apart])
		left = int(row[i] + byte(paeth(left, up, corner)))
		otherLeft = int(row[i+apart] + byte(paeth(otherLeft, otherUp, otherCorner)))
		row[i], row[i+apart], corner, otherCorner = byte(left), byte(otherLeft), up, otherUp
	}
}

// paeth returns whichever is nearest to left + above − corner. It is put so that it compiles with no
// jumps, which noisy pixels would mispredict.
func paeth(left, above, corner int) int {
	threshold, low, high := 3*corner-left-above, min(left, above), max(left, above)
	nearest := corner
	if high <= threshold {
		nearest = low
	}
	if threshold <= low {
		nearest = high
	}
	return nearest
}
