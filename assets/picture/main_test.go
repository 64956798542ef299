package picture_test

import (
	"testing"

	"github.com/overland-engine/overland/internal/testing/testinput"
)

func TestMain(m *testing.M) {
	testinput.SeedProperties()
	m.Run()
}
