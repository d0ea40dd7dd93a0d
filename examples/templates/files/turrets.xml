<?xml version="1.0" encoding="UTF-8"?>
<entities>
  <entity ref="Turret">
    <assets><image>turret.png</image></assets>
    <components>
      <position x="4" y="0" />
      <hitbox type="circle" radius="12.5" />
      <look><image>turret.png</image><pivot anchor="bottom" x="0" y="-2" /></look>
      <hostile />
    </components>
  </entity>

  <!-- Only what differs from the base is written. -->
  <entity ref="Captured turret" extends="Turret">
    <without><hostile /></without>
    <components>
      <hitbox radius="10" />
    </components>
    <children>
      <entity>
        <assets><image>flag.png</image></assets>
        <components>
          <name>Flag</name>
          <look image="flag.png" />
        </components>
      </entity>
    </children>
  </entity>
</entities>
