<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="land" tilewidth="16" tileheight="16" tilecount="960" columns="20">
 <image source="../assets/tiles.png" width="320" height="768"/>
 <tile id="483">
  <animation>
   <frame tileid="483" duration="350"/>
   <frame tileid="543" duration="350"/>
   <frame tileid="603" duration="350"/>
   <frame tileid="663" duration="350"/>
  </animation>
 </tile>
 <tile id="486">
  <animation>
   <frame tileid="486" duration="350"/>
   <frame tileid="546" duration="350"/>
   <frame tileid="606" duration="350"/>
   <frame tileid="666" duration="350"/>
  </animation>
 </tile>
 <tile id="487">
  <animation>
   <frame tileid="487" duration="350"/>
   <frame tileid="547" duration="350"/>
   <frame tileid="607" duration="350"/>
   <frame tileid="667" duration="350"/>
  </animation>
 </tile>
 <tile id="489">
  <animation>
   <frame tileid="489" duration="350"/>
   <frame tileid="549" duration="350"/>
   <frame tileid="609" duration="350"/>
   <frame tileid="669" duration="350"/>
  </animation>
 </tile>
 <tile id="491">
  <animation>
   <frame tileid="491" duration="350"/>
   <frame tileid="551" duration="350"/>
   <frame tileid="611" duration="350"/>
   <frame tileid="671" duration="350"/>
  </animation>
 </tile>
 <tile id="492">
  <animation>
   <frame tileid="492" duration="350"/>
   <frame tileid="552" duration="350"/>
   <frame tileid="612" duration="350"/>
   <frame tileid="672" duration="350"/>
  </animation>
 </tile>
 <tile id="493">
  <animation>
   <frame tileid="493" duration="350"/>
   <frame tileid="553" duration="350"/>
   <frame tileid="613" duration="350"/>
   <frame tileid="673" duration="350"/>
  </animation>
 </tile>
 <tile id="494">
  <animation>
   <frame tileid="494" duration="350"/>
   <frame tileid="554" duration="350"/>
   <frame tileid="614" duration="350"/>
   <frame tileid="674" duration="350"/>
  </animation>
 </tile>
 <tile id="495">
  <animation>
   <frame tileid="495" duration="350"/>
   <frame tileid="555" duration="350"/>
   <frame tileid="615" duration="350"/>
   <frame tileid="675" duration="350"/>
  </animation>
 </tile>
</tileset>
