// Package budget accounts for the engine's memory. It decides nothing about what to evict.
package budget

// Account is a class of memory that is charged separately.
type Account int

// The accounts.
const (
	// Overhead is the upper bound of what sources, the loader and the request table hold between loads.
	Overhead Account = iota
	// Atlas is the pages of the tile atlas.
	Atlas
	// Assets is meshes, cells, models, textures and custom assets, active or cached.
	Assets
	// Loads is what loads in flight have reserved.
	Loads

	accountCount
)

// Budget is a hard memory limit. Memory is charged before it is retained.
type Budget struct {
	// limit is never exceeded. It follows a lowered target as soon as enough memory has been released.
	limit, target int64
	charged       [accountCount]int64
	peakBytes     int64
}

// SetTarget changes the budget. A higher target applies at once, and a lower one after [Budget.LowerLimit].
func (b *Budget) SetTarget(byteCount int64) {
	b.target = byteCount
	b.limit = max(b.limit, byteCount)
}

// LowerLimit applies a lowered target if usage is within it.
func (b *Budget) LowerLimit() {
	if b.GetFreeBytes() >= 0 {
		b.limit = b.target
	}
}

// Charge adds byteCount, which may be negative, to account.
func (b *Budget) Charge(account Account, byteCount int64) {
	b.charged[account] += byteCount
	b.peakBytes = max(b.peakBytes, b.GetUsedBytes())
}

// GetCharged returns the bytes that are charged to account.
func (b *Budget) GetCharged(account Account) int64 { return b.charged[account] }

// GetTarget returns the last value passed to SetTarget.
func (b *Budget) GetTarget() int64 { return b.target }

// GetLimit returns the upper bound of GetUsedBytes.
func (b *Budget) GetLimit() int64 { return b.limit }

// GetPeakBytes returns the highest value that GetUsedBytes has had.
func (b *Budget) GetPeakBytes() int64 { return b.peakBytes }

// GetUsedBytes returns the sum of all accounts.
func (b *Budget) GetUsedBytes() int64 {
	return b.charged[Overhead] + b.charged[Atlas] + b.charged[Assets] + b.charged[Loads]
}

// GetLoadAllowance returns the bytes reserved for the Loads account, so that full caches never block loading.
func (b *Budget) GetLoadAllowance() int64 { return min(b.target/5, 48<<20) }

// GetMaxLoadBytes returns the declared size above which a load is refused. It is twice the target because a
// model declares its textures at their size on the device, which is twice their decoded size, and keeps
// only the levels that fit.
func (b *Budget) GetMaxLoadBytes() int64 { return 2 * b.target }

// GetAssetCapacity returns the upper bound of the Assets account.
func (b *Budget) GetAssetCapacity() int64 {
	return b.target - b.charged[Overhead] - b.charged[Atlas] - b.GetLoadAllowance()
}

// GetFreeBytes returns how much more may be charged to Assets or Atlas. It is negative while usage is
// above a lowered target.
func (b *Budget) GetFreeBytes() int64 {
	return b.GetAssetCapacity() - b.charged[Assets] - max(0, b.charged[Loads]-b.GetLoadAllowance())
}
