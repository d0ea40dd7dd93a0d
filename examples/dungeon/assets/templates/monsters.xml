<entities>
  <!-- Edit these while the game runs: living monsters change at once. -->
  <entity ref="Monster">
    <components>
      <actor /> <solid />
      <eyes>6</eyes> <brain whim="0" />
      <look idle="rat" spent="bones" />
    </components>
  </entity>

  <entity ref="Rat" extends="Monster">
    <components>
      <name>rat</name> <glyph>r</glyph>
      <look idle="rat" />
      <health>4</health> <attack min="1" max="2" />
      <brain whim="15" />
    </components>
  </entity>

  <entity ref="Bat" extends="Monster">
    <components>
      <name>bat</name> <glyph>b</glyph>
      <look idle="bat" />
      <health>3</health> <attack min="1" max="3" />
      <eyes>8</eyes> <brain whim="40" />
    </components>
  </entity>

  <entity ref="Slime" extends="Monster">
    <components>
      <name>slime</name> <glyph>s</glyph>
      <look idle="slime" />
      <health>9</health> <attack min="1" max="3" />
      <eyes>4</eyes>
      <light colour="0.1 0.4 0.1" radius="3" />
    </components>
  </entity>

  <entity ref="Skeleton" extends="Monster">
    <components>
      <name>skeleton</name> <glyph>k</glyph>
      <look idle="skeleton" />
      <health>8</health> <attack min="2" max="4" />
    </components>
  </entity>

  <entity ref="Risen" extends="Skeleton">
    <components>
      <name>risen skeleton</name> <glyph>z</glyph>
      <health>4</health>
      <light colour="0.3 0.1 0.5" radius="2" />
    </components>
  </entity>

  <entity ref="Orc" extends="Monster">
    <components>
      <name>orc</name> <glyph>o</glyph>
      <look idle="orc" />
      <health>13</health> <attack min="2" max="5" />
    </components>
  </entity>

  <entity ref="Lich" extends="Monster">
    <components>
      <name>lich</name> <glyph>L</glyph>
      <look idle="lich" />
      <health>34</health> <attack min="3" max="6" />
      <eyes>8</eyes>
      <light colour="0.45 0.15 0.8" radius="5" />
      <pack potions="1" scrolls="2" /> <charge>2</charge>
      <script file="lich.lua" />
      <loot>Crown</loot>
    </components>
  </entity>
</entities>
