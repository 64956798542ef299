package land

// TreeLine is about the height at which woods end.
const TreeLine = 950

// Woodland turns a value of [Island.Woods] into one that is positive only where trees can stand:
// above the shore, below the tree line and off steep ground.
func Woodland(woods, height, slope float32) float32 {
	if height > TreeLine-200 {
		woods -= (height - (TreeLine - 200)) * (1.0 / 600)
	} else if height < 3 {
		woods -= 3 - height
	}
	if slope > 0.65 {
		woods -= 1.2 * (slope - 0.65)
	}
	return woods
}
