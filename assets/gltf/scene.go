package gltf

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	schema "github.com/qmuntal/gltf"
)

// scene is the node hierarchy in its static pose.
type scene struct {
	// nodes is parallel to the document's nodes.
	nodes []sceneNode
	// meshNodes has the indices of the default scene's visible nodes that have a mesh.
	meshNodes []int
}

type sceneNode struct {
	// parent is -1 for a root. depth is 1 for a root, and 0 for a node that was not traversed.
	parent, depth   int
	globalTransform mgl64.Mat4
	isVisible       bool
}

// evaluateScene traverses the default scene, and then the other trees if a skin may have joints there.
func (d *document) evaluateScene() (*scene, error) {
	if len(d.Nodes) == 0 { // A file with only meshes is drawn as if each had a root node.
		for mesh := range d.Meshes {
			d.Nodes = append(d.Nodes, &schema.Node{Mesh: &mesh, Matrix: schema.DefaultMatrix, Rotation: schema.DefaultRotation, Scale: schema.DefaultScale})
		}
		d.Scene, d.Scenes = nil, nil
	}
	roots, err := d.findSceneRoots()
	if err != nil {
		return nil, err
	}
	s := &scene{nodes: make([]sceneNode, len(d.Nodes))}
	if err = s.traverse(d, roots, true); err != nil || len(d.Skins) == 0 {
		return s, err
	}
	isTraversed := func(node int) bool { return s.nodes[node].depth > 0 }
	return s, s.traverse(d, slices.DeleteFunc(d.findParentlessNodes(), isTraversed), false)
}

// traverse evaluates the trees below roots, breadth first. Each node is visited at most once.
func (s *scene) traverse(d *document, roots []int, isVisible bool) error {
	var queue []int
	visitChildren := func(children []int, parentIndex int, parent *sceneNode) error {
		for _, index := range children {
			node, err := getElement(d.Nodes, index, "nodes")
			if err != nil {
				return err
			}
			if s.nodes[index].depth > 0 {
				if !isVisible { // A root of the default scene may have a parent outside that scene.
					continue
				}
				return fmt.Errorf("nodes[%d] is its own ancestor or has two parents", index)
			}
			visibility := struct{ Visible bool }{true}
			if _, err := decodeExtension(node.Extensions, visibilityExtension, &visibility); err != nil {
				return fmt.Errorf("nodes[%d].%w", index, err)
			}
			s.nodes[index] = sceneNode{parentIndex, parent.depth + 1, parent.globalTransform.Mul4(getLocalTransform(node)), parent.isVisible && visibility.Visible}
			if node.Mesh != nil && s.nodes[index].isVisible {
				s.meshNodes = append(s.meshNodes, index)
			}
			queue = append(queue, index)
		}
		return nil
	}
	err := visitChildren(roots, -1, &sceneNode{globalTransform: mgl64.Ident4(), isVisible: isVisible})
	for ; err == nil && len(queue) > 0; queue = queue[1:] {
		err = visitChildren(d.Nodes[queue[0]].Children, queue[0], &s.nodes[queue[0]])
	}
	return err
}

// findSceneRoots returns the nodes of the default scene, or else of the first, or else those with no parent.
func (d *document) findSceneRoots() ([]int, error) {
	if d.Scene == nil && len(d.Scenes) == 0 {
		return d.findParentlessNodes(), nil
	}
	index := 0
	if d.Scene != nil {
		index = *d.Scene
	}
	declared, err := getElement(d.Scenes, index, "scenes")
	if err != nil {
		return nil, err
	}
	return declared.Nodes, nil
}

func (d *document) findParentlessNodes() []int {
	isChild := map[int]bool{}
	var nodes []int
	for i, node := range d.Nodes {
		if node != nil {
			nodes = append(nodes, i)
			for _, child := range node.Children {
				isChild[child] = true
			}
		}
	}
	return slices.DeleteFunc(nodes, func(node int) bool { return isChild[node] })
}

// getLocalTransform avoids the library's ScaleOrDefault, which would show a node that a scale of zero hides.
func getLocalTransform(node *schema.Node) mgl64.Mat4 {
	if node.Matrix != schema.DefaultMatrix {
		return node.Matrix
	}
	return composeTransform(node.Translation, node.Rotation, node.Scale)
}

// composeTransform returns translation × rotation × scale. The rotation is a quaternion in XYZW order.
func composeTransform(translation mgl64.Vec3, rotation mgl64.Vec4, scale mgl64.Vec3) mgl64.Mat4 {
	quaternion := mgl64.Quat{W: rotation[3], V: rotation.Vec3()}.Normalize()
	return mgl64.Translate3D(translation.Elem()).Mul4(quaternion.Mat4()).Mul4(mgl64.Scale3D(scale.Elem()))
}

// makeNormalMatrix returns a positive multiple of the inverse transpose of transform. It is built from
// cofactors, so it is also defined for a transform that flattens one axis.
func makeNormalMatrix(transform mgl64.Mat4) mgl64.Mat3 {
	x, y, z := transform.Mat3().Cols()
	cofactors := mgl64.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y))
	if isMirrored(transform) {
		return cofactors.Mul(-1)
	}
	return cofactors
}

func isMirrored(transform mgl64.Mat4) bool { return transform.Mat3().Det() < 0 }
