<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="trees" tilewidth="24" tileheight="32" tilecount="4" columns="0">
 <tileoffset x="-4" y="0"/>
 <tile id="0" x="272" y="0" width="24" height="32">
  <image source="../assets/tiles.png" width="320" height="768"/>
 </tile>
 <tile id="1" x="272" y="32" width="24" height="32">
  <image source="../assets/tiles.png" width="320" height="768"/>
 </tile>
 <tile id="2" x="272" y="64" width="24" height="32">
  <image source="../assets/tiles.png" width="320" height="768"/>
 </tile>
 <tile id="3" x="272" y="96" width="24" height="32">
  <image source="../assets/tiles.png" width="320" height="768"/>
 </tile>
</tileset>
