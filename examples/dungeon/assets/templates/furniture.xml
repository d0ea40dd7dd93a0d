<entities>
  <entity ref="Door">
    <components>
      <name>door</name> <glyph>+</glyph>
      <look idle="door" spent="doorway" /> <solid /> <opaque /> <closed />
    </components>
  </entity>

  <entity ref="Gate" extends="Door">
    <components>
      <name>gate</name> <glyph>X</glyph>
      <look idle="gate" /> <closed locked="true" />
    </components>
  </entity>

  <entity ref="Torch">
    <components>
      <name>torch</name> <glyph>t</glyph>
      <look idle="torch" /> <mounted />
      <light colour="0.95 0.5 0.12" radius="5" />
    </components>
  </entity>

  <entity ref="Brazier">
    <components>
      <name>brazier</name> <glyph>*</glyph>
      <look idle="brazier" /> <solid />
      <light colour="1 0.48 0.1" radius="5" />
    </components>
  </entity>

  <entity ref="Pillar">
    <components>
      <name>pillar</name> <glyph>I</glyph>
      <look idle="pillar" /> <solid />
    </components>
  </entity>

  <entity ref="Barrel">
    <components>
      <name>barrel</name> <glyph>u</glyph>
      <look idle="barrel" /> <solid />
    </components>
  </entity>

  <entity ref="Tomb">
    <components>
      <name>tomb</name> <glyph>n</glyph>
      <look idle="tomb" /> <solid />
    </components>
  </entity>

  <entity ref="Bones">
    <components>
      <name>bones</name> <glyph>,</glyph>
      <look idle="bones" spent="bones" />
      <spent />
    </components>
  </entity>
</entities>
