<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="space" tilewidth="120" tileheight="104" tilecount="24" columns="6">
 <image source="space.png" width="720" height="416"/>
 <tile id="23" type="star"/>
</tileset>
