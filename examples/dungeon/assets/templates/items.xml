<entities>
  <entity ref="Potion">
    <components>
      <name>potion</name> <glyph>!</glyph>
      <look idle="potion" /> <item potions="1" />
    </components>
  </entity>

  <entity ref="Scroll">
    <components>
      <name>scroll of fire</name> <glyph>?</glyph>
      <look idle="scroll" /> <item scrolls="1" />
    </components>
  </entity>

  <entity ref="Key">
    <components>
      <name>golden key</name> <glyph>-</glyph>
      <look idle="key" /> <item keys="1" />
    </components>
  </entity>

  <entity ref="Sword">
    <components>
      <name>keen sword</name> <glyph>/</glyph>
      <look idle="sword" /> <item might="2" />
    </components>
  </entity>

  <entity ref="Shield">
    <components>
      <name>shield</name> <glyph>)</glyph>
      <look idle="shield" /> <item armour="1" />
    </components>
  </entity>

  <entity ref="Crown">
    <components>
      <name>Ember Crown</name> <glyph>^</glyph>
      <look idle="crown" /> <item crowns="1" />
      <light colour="1 0.7 0.2" radius="5" />
    </components>
  </entity>

  <entity ref="Chest">
    <components>
      <name>chest</name>
      <look idle="chest" spent="empty-chest" /> <solid /> <closed />
    </components>
  </entity>

  <entity ref="Hermit's chest" extends="Chest">
    <components>
      <glyph>1</glyph> <loot>Sword</loot>
    </components>
  </entity>

  <entity ref="Armoury chest" extends="Chest">
    <components>
      <glyph>2</glyph> <loot>Shield, Potion</loot>
    </components>
  </entity>

  <entity ref="Cistern chest" extends="Chest">
    <components>
      <glyph>3</glyph> <loot>Key, Potion</loot>
    </components>
  </entity>

  <entity ref="Tomb chest" extends="Chest">
    <components>
      <glyph>4</glyph> <loot>Scroll</loot>
    </components>
  </entity>
</entities>
