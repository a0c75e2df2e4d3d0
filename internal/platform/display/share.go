package display

import "slices"

// Share divides room among things of these sizes. It returns the most that one may take, so that the
// small ones are whole and the large ones get equal shares of what is left.
func Share(room int, sizes []int) int {
	for i, size := range slices.Sorted(slices.Values(sizes)) {
		if share := room / (len(sizes) - i); size > share {
			return share
		}
		room -= size
	}
	return room + slices.Max(append([]int{0}, sizes...))
}
