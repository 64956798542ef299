// Package blp decodes BLP2 textures: with a palette, DXT1, DXT3 or DXT5 blocks, or plain pixels.
//
// [Open] reads the header alone, and [Texture.Mip] decodes one mipmap.
package blp
