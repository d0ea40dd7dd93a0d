<entities>
  <entity ref="Hero">
    <components>
      <name>hero</name> <glyph>@</glyph>
      <hero /> <actor /> <solid />
      <look idle="hero" walking="hero-walking" striking="hero-striking" spent="bones" />
      <light colour="0.7 0.58 0.36" radius="7" />
      <health>40</health> <attack min="2" max="4" />
      <pack potions="1" scrolls="1" />
    </components>
  </entity>

  <entity ref="Hermit">
    <components>
      <name>hermit</name> <glyph>h</glyph>
      <actor /> <solid />
      <look idle="hermit" />
      <light colour="0.1 0.3 0.45" radius="3" />
      <speech>
        <line>The lich wears the crown, behind the gate in the north-east.</line>
        <line>The key to the gate lies in the cistern, far to the east.</line>
        <line>Take the sword from my chest, and save your fire for crowds.</line>
      </speech>
    </components>
  </entity>
</entities>
