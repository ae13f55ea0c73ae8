<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="nebulae" tilewidth="176" tileheight="176" tilecount="6" columns="3">
 <image source="nebulae.png" width="528" height="352"/>
</tileset>
