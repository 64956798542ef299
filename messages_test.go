package overland_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestMessagesNameTheirSubject(t *testing.T) {
	pronoun := regexp.MustCompile(`(?i)\bit\b|(^.|[:;(] ?)its\b`)
	files := token.NewFileSet()
	literalCount := 0
	for _, root := range []string{"assets", "cmd", "systems", "game/traverse"} {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || filepath.Base(path) == "help.go" {
				return err
			}
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			for node := range ast.Preorder(file) {
				literal, isLiteral := node.(*ast.BasicLit)
				if !isLiteral || literal.Kind != token.STRING || strings.Contains(literal.Value, `help:"`) {
					continue
				}
				literalCount++
				if pronoun.MatchString(literal.Value) {
					t.Errorf("%v: %s has a pronoun, expected the name of the file or field", files.Position(literal.Pos()), literal.Value)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if literalCount == 0 {
		t.Error("no string literal was checked")
	}
}
