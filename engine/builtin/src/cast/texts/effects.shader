// Beams, impacts and the like. Those that come in families are written by shaders.rs.

railCore
{
	cull none
	{
		map gfx/effects/beam.tga
		blendFunc add
		rgbGen vertex
	}
	{
		map gfx/effects/arcs.tga
		blendFunc add
		rgbGen vertex
		tcMod scroll -0.6 0
	}
}

railDisc
{
	cull none
	entityMergable
	{
		clampMap gfx/effects/glow.tga
		blendFunc add
		rgbGen exactVertex
	}
}

lightningBoltNew
{
	cull none
	{
		map gfx/effects/arcs.tga
		blendFunc add
		rgbGen const ( 0.3 0.36 0.5 )
		tcMod scroll -4 0
	}
	{
		map gfx/effects/arcs.tga
		blendFunc add
		rgbGen const ( 0.15 0.2 0.4 )
		tcMod scale -0.6 -1
		tcMod scroll 5.3 0
	}
}

grappleRope
{
	cull none
	{
		map gfx/effects/rope.tga
		blendFunc blend
	}
}

gfx/misc/tracer
{
	cull none
	{
		map gfx/effects/glow.tga
		blendFunc add
		rgbGen const ( 0.9 0.7 0.3 )
	}
}

sprites/plasma1
{
	cull none
	{
		clampMap gfx/effects/glow.tga
		blendFunc add
		rgbGen const ( 0.55 0.25 1 )
	}
	{
		clampMap gfx/effects/sparks.tga
		blendFunc add
		rgbGen const ( 0.4 0.35 0.7 )
		tcMod rotate 700
	}
}

leispark
{
	cull none
	{
		clampMap gfx/effects/glow.tga
		blendFunc add
		rgbGen const ( 1 0.7 0.3 )
	}
}

// An impact lasts 600 ms, which is one period of these waves.
bulletExplosion
{
	cull none
	{
		clampMap gfx/effects/smoke.tga
		blendFunc blend
		rgbGen const ( 0.55 0.47 0.35 )
		alphaGen wave inversesawtooth 0 0.6 0 1.66
		tcMod stretch sawtooth 0.4 0.6 0 1.66
	}
	{
		clampMap gfx/effects/sparks.tga
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen const ( 1 0.7 0.3 )
		alphaGen wave inversesawtooth -4 5 0 1.66
	}
}

plasmaExplosion
{
	cull none
	{
		clampMap gfx/effects/ring.tga
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen const ( 0.3 0.12 0.65 )
		alphaGen wave inversesawtooth -0.2 1 0 1.66
		tcMod stretch sawtooth 0.3 0.7 0 1.66
	}
	{
		clampMap gfx/effects/sparks.tga
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen const ( 0.3 0.12 0.65 )
		alphaGen wave inversesawtooth -1.5 2.5 0 1.66
	}
}

railExplosion
{
	cull none
	{
		clampMap gfx/effects/ring.tga
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen entity
		alphaGen wave inversesawtooth -0.2 1 0 1.66
		tcMod stretch sawtooth 0.3 0.7 0 1.66
	}
	{
		clampMap gfx/effects/sparks.tga
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen const ( 0.5 0.5 0.5 )
		alphaGen wave inversesawtooth -2 2.8 0 1.66
	}
}

gfx/damage/plasma_mrk
{
	polygonOffset
	{
		clampMap gfx/effects/smoke.tga
		blendFunc blend
		rgbGen vertex
		alphaGen vertex
		tcMod stretch sin 0.6 0 0 0
	}
}

teleportEffect
{
	cull none
	{
		map gfx/effects/column.tga
		blendFunc add
		rgbGen entity
		tcMod scroll 0.7 0
	}
}

// Automata bleed sparks and oil.
bloodExplosion
{
	cull none
	{
		clampMap gfx/effects/sparks.tga
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen const ( 1 0.5 0.15 )
		alphaGen wave inversesawtooth -0.8 1.8 0 2
		tcMod stretch sawtooth 0.5 0.5 0 2
	}
}

bloodTrail
{
	entityMergable
	{
		clampMap gfx/effects/smoke.tga
		blendFunc blend
		rgbGen const ( 0.12 0.1 0.09 )
		alphaGen vertex
		tcMod stretch sin 0.5 0 0 0
	}
}

leiblood1
{
	entityMergable
	{
		clampMap gfx/effects/smoke.tga
		blendFunc blend
		rgbGen const ( 0.12 0.1 0.09 )
		alphaGen vertex
		tcMod stretch sin 0.5 0 0 0
	}
}

bloodMark
{
	polygonOffset
	{
		clampMap gfx/effects/splat.tga
		blendFunc blend
		rgbGen const ( 0.05 0.035 0.02 )
		alphaGen vertex
	}
}

viewBloodBlend
{
	sort nearest
	{
		clampMap gfx/effects/smoke.tga
		blendFunc blend
		rgbGen const ( 0.5 0.04 0.02 )
		alphaGen vertex
		tcMod stretch sin 0.4 0 0 0
	}
}

waterBubble
{
	cull none
	sort underwater
	entityMergable
	{
		clampMap gfx/effects/bubble.tga
		blendFunc blend
		rgbGen vertex
		alphaGen vertex
	}
}

wake
{
	cull none
	{
		clampMap gfx/effects/ring.tga
		blendFunc add
		rgbGen wave inversesawtooth 0 0.4 0 0.8
		tcMod stretch sawtooth 0.4 0.6 0 0.8
	}
}

// Parts of models.
models/bubble
{
	{
		map models/paints/glints.tga
		tcGen environment
		blendFunc add
	}
	{
		map gfx/effects/ring.tga
		tcGen environment
		blendFunc add
		rgbGen const ( 0.07 0.09 0.12 )
	}
}

models/plasma
{
	{
		map gfx/effects/energy.tga
		blendFunc add
		rgbGen const ( 0.35 0.25 0.6 )
		tcMod scroll 0.4 0.7
	}
}

models/inferno
{
	cull none
	{
		map gfx/effects/energy.tga
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen const ( 1 0.45 0.1 )
		alphaGen entity
		tcMod scale 3 2
		tcMod scroll 0.2 0.5
	}
}

models/shockwave
{
	cull none
	{
		clampMap gfx/effects/ring.tga
		blendFunc add
		rgbGen entity
	}
}

models/crackle
{
	cull none
	{
		clampMap gfx/effects/sparks.tga
		blendFunc add
		rgbGen const ( 0.35 0.5 1 )
	}
}

models/charge
{
	{
		map $whiteimage
		rgbGen const ( 0.15 0.6 0.5 )
	}
	{
		map $whiteimage
		blendFunc filter
		rgbGen entity
	}
}

// What the engine and old mods ask for by name.
projectionShadow
{
	polygonOffset
	deformVertexes projectionShadow
	{
		map $whiteimage
		rgbGen const ( 0 0 0 )
	}
}

white
{
	cull none
	{
		map $whiteimage
		blendFunc blend
		rgbGen vertex
		alphaGen vertex
	}
}
